--- What each server last said of itself.

local optional = require('chops.server').optional

local M = {}

local latest = {}

function M.update(client_id, status)
  -- The last count stands while an edit is judged, so that typing does not make it flicker.
  if not status.ready and not optional(status.cases) and latest[client_id] then
    status.cases = latest[client_id].cases
  end
  latest[client_id] = status
  vim.cmd.redrawstatus({ bang = true })
end

function M.describe(status)
  local cases, percent = optional(status.cases), optional(status.percent)
  if optional(status.activity) then
    return status.activity .. (percent and (' %d%%'):format(percent) or '')
  elseif optional(status.problem) then
    return status.stage .. ' search'
  elseif cases then
    return ('%d/%d pass'):format(cases.passing, cases.total)
  end
  return ('%d page%s'):format(status.pages, status.pages == 1 and '' or 's')
end

function M.line()
  local client = vim.lsp.get_clients({ name = 'chops', bufnr = 0 })[1]
  local status = client and latest[client.id]
  return status and 'chops: ' .. M.describe(status) or ''
end

return M
