--- Searches, and hands the hits to a picker.

local server = require('chops.server')

local M = {}

local TIMEOUT = 3000

--- In order of preference, each with the module that shows it is installed.
local PICKERS = {
  { name = 'telescope', module = 'telescope' },
  { name = 'fzf-lua', module = 'fzf-lua' },
  { name = 'snacks', module = 'snacks' },
  { name = 'quickfix' },
}

--- A page at its best passage, or under it another of its sections that answers.
---@class chops.Hit
---@field file string The file to open, which for included text is the partial.
---@field path string The page's, from the root. Empty for a further section.
---@field line integer
---@field label string The title and the section.
---@field snippet string

local function one_line(text)
  return (text:gsub('%c', ' '))
end

--- A server that is still reading pages holds requests back, so this may give up on it.
---@return chops.Hit[]
local function find(client, query)
  local reply = client:request_sync('chops/search', { query = query }, TIMEOUT)
  if not reply or reply.err then
    server.tell(reply and reply.err.message or 'the server is not answering', vim.log.levels.WARN)
    return {}
  end
  local hits = {}
  for _, page in ipairs(reply.result.results) do
    table.insert(hits, {
      file = vim.uri_to_fname(page.uri),
      path = one_line(page.path),
      line = page.snippetLine,
      label = one_line(page.title .. (page.heading ~= '' and ' › ' .. page.heading or '')),
      snippet = one_line(page.snippet),
    })
    for _, section in ipairs(vim.list_slice(page.sections, 2)) do
      table.insert(hits, {
        file = vim.uri_to_fname(section.uri),
        path = '',
        line = section.line,
        label = '  › '
          .. one_line(section.heading ~= '' and section.heading or 'Top of the page'),
        snippet = '',
      })
    end
  end
  return hits
end

--- The name of the picker to use; or nil, and what is wrong with the user's choice.
function M.picker()
  local wanted = vim.g.chops_picker
  for _, picker in ipairs(PICKERS) do
    if not wanted or wanted == picker.name then
      if not picker.module or pcall(require, picker.module) then
        return picker.name
      elseif wanted then
        return nil, ('vim.g.chops_picker is %s, which is not installed'):format(wanted)
      end
    end
  end
  return nil, 'vim.g.chops_picker must be telescope, fzf-lua, snacks or quickfix'
end

---@param query? string
function M.open(client, query)
  local name, problem = M.picker()
  if not name then
    return server.tell(problem, vim.log.levels.ERROR)
  end
  -- Pickers search synchronously, so the wait for the pages to be read comes first.
  server.request(client, 'chops/search', { query = '' }, function()
    require('chops.pickers.' .. name)(function(typed)
      return find(client, typed)
    end, query)
  end)
end

return M
