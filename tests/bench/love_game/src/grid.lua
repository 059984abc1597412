-- Finds the bodies near a point.
local Grid = {}
Grid.__index = Grid

function Grid.new(width, height, cell_size)
  local grid = { size = cell_size, columns = width / cell_size, rows = height / cell_size }
  for index = 1, grid.columns * grid.rows do grid[index] = { count = 0 } end
  return setmetatable(grid, Grid)
end

function Grid:cell(column, row)
  return self[row % self.rows * self.columns + column % self.columns + 1]
end

function Grid:fill(bodies)
  for _, cell in ipairs(self) do cell.count = 0 end
  for _, body in ipairs(bodies) do
    local cell = self:cell(math.floor(body.x / self.size), math.floor(body.y / self.size))
    cell.count = cell.count + 1
    cell[cell.count] = body
  end
end

-- Puts those within `reach` cells into `found`, and returns how many there are.
function Grid:gather(point, reach, found)
  local column, row, count = math.floor(point.x / self.size), math.floor(point.y / self.size), 0
  for down = -reach, reach do
    for across = -reach, reach do
      local cell = self:cell(column + across, row + down)
      for index = 1, cell.count do found[count + index] = cell[index] end
      count = count + cell.count
    end
  end
  return count
end

return Grid
