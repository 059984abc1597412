local geometry = {}

function geometry.distance_squared(a, b)
  local dx, dy = a.x - b.x, a.y - b.y
  return dx * dx + dy * dy
end

-- How strongly a neighbour is felt: 1 when it touches, and less with distance.
function geometry.falloff(distance_squared)
  return 1 / (1 + distance_squared / 100)
end

function geometry.limit_speed(body, limit)
  local scale = math.min(1, limit / math.sqrt(body.dx * body.dx + body.dy * body.dy))
  body.dx, body.dy = body.dx * scale, body.dy * scale
end

return geometry
