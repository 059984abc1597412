local geometry = require "src.geometry"

local Shoal = {}
Shoal.__index = Shoal

local TOP_SPEED = 70
local neighbours = {}

function Shoal.new(world, count)
  local shoal = { world = world, fish = {}, dots = {} }
  for index = 1, count do
    local x, y = world:random_point()
    local heading = love.math.random() * 2 * math.pi
    shoal.fish[index] = { x = x, y = y, dx = 50 * math.cos(heading), dy = 50 * math.sin(heading) }
  end
  return setmetatable(shoal, Shoal)
end

-- Swim as the neighbours do, but keep clear of them.
local function steer(fish, count, dt)
  local turn_x, turn_y = 0, 0
  for index = 1, count do
    local other = neighbours[index]
    local weight = geometry.falloff(geometry.distance_squared(fish, other))
    turn_x = turn_x + weight * (other.dx - fish.dx + 4 * (fish.x - other.x))
    turn_y = turn_y + weight * (other.dy - fish.dy + 4 * (fish.y - other.y))
  end
  fish.dx, fish.dy = fish.dx + turn_x * dt, fish.dy + turn_y * dt
end

function Shoal:update(dt)
  for _, fish in ipairs(self.fish) do
    steer(fish, self.world.grid:gather(fish, 1, neighbours), dt)
    geometry.limit_speed(fish, TOP_SPEED)
    self.world:move(fish, dt)
  end
end

function Shoal:draw()
  for index, fish in ipairs(self.fish) do
    self.dots[2 * index - 1], self.dots[2 * index] = fish.x, fish.y
  end
  love.graphics.setColor(0.7, 0.9, 1)
  love.graphics.points(self.dots)
end

return Shoal
