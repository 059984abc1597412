local hud = {}

local HELP = "Click to drop food. Fish follow their neighbours, and sharks chase the nearest fish."

hud.score = function(world)
  return ("Fed %d   Lost %d"):format(world.food.eaten, world.sharks.caught)
end

function hud.draw(world)
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(hud.score(world), 4, 4)
  if love.keyboard.isDown("h") then
    love.graphics.printf(HELP, 4, 24, love.graphics.getWidth() - 8)
  end
end

return hud
