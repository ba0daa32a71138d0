-- ice.lua
return { background = "#06121f", alive = "#bfe3ff", decay = { "#3e8fe0", "#0d2740" } }
