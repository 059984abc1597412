local geometry = require "src.geometry"

local Sharks = {}
Sharks.__index = Sharks

local TOP_SPEED, BITE = 90, 6

function Sharks.new(world, count)
  local sharks = { world = world, caught = 0 }
  for index = 1, count do
    local x, y = world:random_point()
    sharks[index] = { x = x, y = y, dx = 40, dy = 0 }
  end
  return setmetatable(sharks, Sharks)
end

function Sharks:choose_prey(shark)
  local seen = {}
  self.world.grid:gather(shark, 1, seen)
  for _, fish in ipairs(seen) do fish.range = geometry.distance_squared(shark, fish) end
  local prey = seen[1]
  for _, fish in ipairs(seen) do
    if fish.range < prey.range then prey = fish end
  end
  return prey
end

function Sharks:update(dt)
  for _, shark in ipairs(self) do
    local prey = self:choose_prey(shark)
    if prey and prey.range < BITE * BITE then
      self.caught = self.caught + 1
      prey.x, prey.y = self.world:random_point()
    elseif prey then
      shark.dx, shark.dy = shark.dx + (prey.x - shark.x), shark.dy + (prey.y - shark.y)
    end
    geometry.limit_speed(shark, TOP_SPEED)
    self.world:move(shark, dt)
  end
end

function Sharks:draw()
  love.graphics.setColor(0.9, 0.4, 0.3)
  for _, shark in ipairs(self) do
    love.graphics.circle("fill", shark.x, shark.y, 12, 6)
  end
end

return Sharks
