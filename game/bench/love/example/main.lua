-- Moths that circle a lamp, which follows the mouse. Copy perfd.lua beside this file to run it.
local perfd = require "perfd"

local lamp, moths, wings

local function release(count)
  local width, height = love.graphics.getDimensions()
  lamp, moths = { x = width / 2, y = height / 2 }, {}
  for index = 1, count do
    moths[index] = { x = love.math.random(width), y = love.math.random(height), dx = 60, dy = 0 }
  end
end

function love.load()
  local pixels = love.image.newImageData(3, 3)
  pixels:mapPixel(function(x, y) return 1, 0.9, 0.7, (x + y + 1) % 2 end)
  wings = love.graphics.newImage(pixels)
  release(500)
end

function love.mousemoved(x, y) lamp.x, lamp.y = x, y end

function love.update(dt)
  perfd.push("fly")
  for _, moth in ipairs(moths) do
    moth.dx, moth.dy = moth.dx + (lamp.x - moth.x) * dt, moth.dy + (lamp.y - moth.y) * dt
    moth.x, moth.y = moth.x + moth.dx * dt, moth.y + moth.dy * dt
  end
  perfd.pop()
end

function love.draw()
  love.graphics.circle("fill", lamp.x, lamp.y, 8)
  perfd.push("moths")
  for _, moth in ipairs(moths) do
    love.graphics.draw(wings, moth.x, moth.y)
  end
  perfd.pop()
end

perfd.serve {
  name = "moths",
  scenes = {
    {
      name = "lamp",
      ladder = true,
      setup = function(case) release(case.entities) end,
      state_hash = function()
        local sum = 0
        for _, moth in ipairs(moths) do sum = sum + moth.x + moth.y end
        return sum
      end,
    },
  },
}
