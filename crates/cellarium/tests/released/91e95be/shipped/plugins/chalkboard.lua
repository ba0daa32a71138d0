-- A theme: chalk on a green board.
return {
  background = "#22413a",
  alive = "#f4f1e8",
  grid = "#2d5048",
  text = "#d8d5c8",
  trail = "#5b7a70",
  states = { "#f4f1e8", "#f7d774", "#f2a0b4", "#9fd3f0", "#b8e39a" },
  decay = { "#b9c7bd", "#3a5b52" },
}
