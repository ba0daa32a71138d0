-- A topology: a Möbius strip. Left and right are joined with a twist; above and below is nothing.
return {
  width = 64,
  height = 24,
  ---The cell that a position outside the grid stands for, counting from the top-left cell.
  ---@param x integer
  ---@param y integer
  ---@param width integer
  ---@param height integer
  ---@return integer? x
  ---@return integer? y
  glue = function(x, y, width, height)
    if y < 0 or y >= height then return nil end
    local is_twisted = x // width % 2 == 1
    return x % width, is_twisted and height - 1 - y or y
  end,
}
