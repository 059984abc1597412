local geometry = require "src.geometry"

local Food = {}
Food.__index = Food

local MOUTHFUL = 3
local diners = {}

function Food.new(world, count)
  local food = setmetatable({ world = world, eaten = 0 }, Food)
  for _ = 1, count do food:drop(world:random_point()) end
  return food
end

function Food:drop(x, y) self[#self + 1] = { x = x, y = y, dx = 0, dy = 12, glow = 0.6 } end

function Food:is_eaten(pellet)
  for index = 1, self.world.grid:gather(pellet, 0, diners) do
    if geometry.distance_squared(pellet, diners[index]) < MOUTHFUL * MOUTHFUL then return true end
  end
  return false
end

function Food:update(dt)
  for _, pellet in ipairs(self) do
    pellet.dx = 8 * math.sin(self.world.seconds + pellet.y / 50)
    self.world:move(pellet, dt)
    if self:is_eaten(pellet) then
      self.eaten = self.eaten + 1
      pellet.x, pellet.y = self.world:random_point()
    end
  end
end

function Food:draw()
  for _, pellet in ipairs(self) do
    love.graphics.setColor(0.5, pellet.glow, 0.2)
    love.graphics.points(pellet.x, pellet.y)
  end
end

return Food
