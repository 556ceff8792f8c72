--- Failing labelled queries, in the quickfix list.

local server = require('chops.server')

local M = {}

local POLL_INTERVAL = 200

local function report(cases)
  local items, passing, total = {}, 0, 0
  for _, case in ipairs(cases) do
    if not server.optional(case.verdict) then
      return server.tell('the labelled queries were not run: ' .. case.message, vim.log.levels.WARN)
    end
    if case.gate then
      total = total + 1
      passing = passing + (case.verdict == 'pass' and 1 or 0)
    end
    if case.verdict ~= 'pass' then
      table.insert(items, {
        filename = vim.uri_to_fname(case.uri),
        lnum = case.line,
        text = (case.gate and '' or 'Known failure: ') .. case.message,
        type = case.regression and 'E' or case.gate and 'W' or 'N',
      })
    end
  end
  if #cases == 0 then
    return server.tell('there are no labelled queries. Add one with :ChopsAddQuery')
  end
  local summary = ('%d of %d labelled queries pass'):format(passing, total)
  vim.fn.setqflist({}, ' ', { title = 'chops: ' .. summary, items = items })
  vim.cmd('botright cwindow')
  server.tell(summary)
end

--- Waits until the latest edit has been judged.
function M.list_failures(client)
  local told = false
  local function poll()
    server.request(client, 'chops/cases', vim.empty_dict(), function(result)
      if not result.pending then
        return report(result.cases)
      elseif not told then
        told = true
        server.tell('running the labelled queries')
      end
      vim.defer_fn(poll, POLL_INTERVAL)
    end)
  end
  poll()
end

return M
