--- Records labelled queries.

local server = require('chops.server')

local M = {}

--- What two spellings of one query have in common.
local function key(query)
  return (vim.fn.tolower(vim.trim(query)):gsub('%s+', ' '))
end

--- Asks whether the page should replace what a case expects, and passes the answer to `record`.
local function ask(case, record)
  local others = table.concat(case.expect, ', ')
  local choices = { { text = 'Expect only this page', replace = true } }
  if others ~= '' then
    table.insert(choices, 1, { text = 'Also accept this page', replace = false })
  end
  vim.ui.select(choices, {
    prompt = ('“%s” already expects %s'):format(case.q, others ~= '' and others or 'nothing'),
    format_item = function(choice)
      return choice.text
    end,
  }, function(choice)
    return choice and record(choice.replace)
  end)
end

---@param subject { uri: string, query?: string }
function M.add(client, subject)
  local function add(query)
    if not query or vim.trim(query) == '' then
      return
    end
    local function record(replace)
      server.request(client, 'workspace/executeCommand', {
        command = 'chops.addQuery',
        arguments = { { uri = subject.uri, query = query, replace = replace } },
      })
    end
    server.request(client, 'chops/cases', vim.empty_dict(), function(result)
      local existing = vim.iter(result.cases):find(function(case)
        return key(case.q) == key(query)
      end)
      if existing then
        ask(existing, record)
      else
        record(false)
      end
    end)
  end
  if subject.query then
    add(subject.query)
  else
    vim.ui.input({ prompt = 'Query that should find this page: ' }, add)
  end
end

return M
