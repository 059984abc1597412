local Food = require "src.food"
local Grid = require "src.grid"
local Sharks = require "src.sharks"
local Shoal = require "src.shoal"

local World = { WIDTH = 1280, HEIGHT = 720 }
World.__index = World

function World.new(fish_count)
  local world = setmetatable({ seconds = 0 }, World)
  world.grid = Grid.new(World.WIDTH, World.HEIGHT, 40)
  world.shoal = Shoal.new(world, fish_count)
  world.sharks = Sharks.new(world, 12)
  world.food = Food.new(world, 240)
  return world
end

function World:random_point()
  return love.math.random() * self.WIDTH, love.math.random() * self.HEIGHT
end

function World:move(body, dt)
  body.x = (body.x + body.dx * dt) % self.WIDTH
  body.y = (body.y + body.dy * dt) % self.HEIGHT
end

function World:update(dt)
  self.seconds = self.seconds + dt
  self.grid:fill(self.shoal.fish)
  self.shoal:update(dt)
  self.sharks:update(dt)
  self.food:update(dt)
end

function World:draw()
  love.graphics.push()
  love.graphics.scale(love.graphics.getWidth() / self.WIDTH)
  self.food:draw()
  self.shoal:draw()
  self.sharks:draw()
  love.graphics.pop()
end

return World
