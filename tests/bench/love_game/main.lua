-- Shoal: drop food with the mouse, and lead the fish away from the sharks.
-- Copy perfd.lua beside this file to run it.
local World = require "src.world"
local hud = require "src.hud"

local world

function love.load() world = World.new(1500) end

function love.mousepressed(x, y)
  local scale = World.WIDTH / love.graphics.getWidth()
  world.food:drop(x * scale, y * scale)
end

function love.update(dt) world:update(dt) end

function love.draw()
  world:draw()
  hud.draw(world)
end

require("perfd").serve {
  name = "shoal",
  scenes = {
    {
      name = "reef",
      ladder = true,
      setup = function(case) world = World.new(case.entities) end,
      state_hash = function() return world.shoal.fish[1].x + world.sharks.caught end,
    },
  },
}
