-- Objects, closures, strings, tables and the collector, in about equal parts.
local Point = {}
Point.__index = Point
Point.__add = function(a, b) return setmetatable({ x = a.x + b.x, y = a.y + b.y }, Point) end
function Point:norm() return math.sqrt(self.x * self.x + self.y * self.y) end
local at, step = setmetatable({ x = 0, y = 0 }, Point), setmetatable({ x = 0.5, y = -1 }, Point)
for _ = 1, 40000 do at = at + step end

local composite, primes = {}, {}
for n = 2, 150000 do
  if not composite[n] then
    primes[#primes + 1] = n
    for multiple = n * n, 150000, n do composite[multiple] = true end
  end
end

local lines = {}
for i, prime in ipairs(primes) do lines[i] = ("key%x=%d;"):format(prime % 4093, prime) end
local totals = {}
for key, value in table.concat(lines):gmatch("(%w+)=(%d+);") do totals[key] = (totals[key] or 0) + value end
local keys = {}
for key in pairs(totals) do keys[#keys + 1] = key:upper() end
table.sort(keys, function(a, b) return a > b end)

local function compose(f, g) return function(...) return f(g(...)) end end
local sum = 0
for i = 1, 20000 do sum = sum + compose(math.abs, function(n) return i - n end)(10000) end
print(at:norm(), #primes, keys[1], sum)
