-- The server is real. Each picker plugin is a stand-in that records what it is given.

local t = require('harness')

local QUERIES = { 'deploy', 'make my app handle more traffic' }

local function identity(value)
  return value
end

--- Runs :ChopsSearch with `modules` installed, and returns what they pass to `opened`.
local function open(modules)
  local given
  local installed = modules(function(value)
    given = value
  end)
  t.open('content/concepts/regions.md')
  for name, module in pairs(installed) do
    package.loaded[name] = module
  end
  vim.cmd('ChopsSearch first words')
  pcall(t.eventually, function()
    assert(given)
  end)
  for name in pairs(installed) do
    package.loaded[name] = nil
  end
  return assert(given, 'the picker did not open')
end

local function offers_in_order(find, place)
  for _, query in ipairs(QUERIES) do
    t.equal(vim.tbl_map(place, find(query)), (t.ranked(query)))
  end
end

t.test('Telescope gets live hits, and a sorter that keeps their order', function()
  local picker = open(function(opened)
    return {
      ['telescope'] = {},
      ['telescope.config'] = { values = { qflist_previewer = identity } },
      ['telescope.finders'] = { new_dynamic = identity },
      ['telescope.sorters'] = {
        highlighter_only = function()
          return 'keeps order'
        end,
      },
      ['telescope.pickers'] = {
        new = function(_, options)
          return vim.tbl_extend('error', options, { find = opened })
        end,
      },
    }
  end)
  t.equal({ picker.default_text, picker.sorter }, { 'first words', 'keeps order' })
  offers_in_order(picker.finder.fn, function(hit)
    local entry = picker.finder.entry_maker(hit)
    t.contains(entry:display(), hit.label .. '  ' .. hit.path)
    return { entry.filename, entry.lnum }
  end)
end)

t.test('fzf-lua gets live hits, whichever way it passes the query', function()
  local picker = open(function(opened)
    local function fzf_live(contents, options)
      opened({ contents = contents, query = options.query })
    end
    return { ['fzf-lua'] = { fzf_live = fzf_live, actions = {} } }
  end)
  t.equal(picker.query, 'first words')
  offers_in_order(picker.contents, function(entry)
    local file, line = entry:match('^(.-):(%d+):1: +%S')
    return { t.root .. '/' .. file, tonumber(line) }
  end)
  t.equal(picker.contents({ QUERIES[2] }), picker.contents(QUERIES[2]))
end)

t.test('snacks gets live hits', function()
  local picker = open(function(opened)
    return { snacks = { picker = { pick = opened } } }
  end)
  t.equal({ picker.search, picker.live }, { 'first words', true })
  offers_in_order(function(query)
    return picker.finder(picker, { filter = { search = query } })
  end, function(item)
    t.equal(picker.format(item)[1][1], item.text)
    return { item.file, item.pos[1] }
  end)
end)

t.test('a chosen picker that is missing is named', function()
  vim.g.chops_picker = 'snacks'
  vim.cmd('ChopsSearch deploy')
  t.told('snacks, which is not installed')
end)
