--- The functions behind the commands.

local server = require('chops.server')

local M = {}

---@param query? string
function M.search(query)
  server.with_client(function(client)
    require('chops.search').open(client, query)
  end)
end

---@param query? string
function M.explain(query)
  local bufnr = vim.api.nvim_get_current_buf()
  local position = vim.lsp.util.make_position_params(0, 'utf-8')
  server.with_client(function(client)
    local explanation = require('chops.explanation')
    if query or vim.bo[bufnr].filetype ~= 'toml' then
      explanation.show(client, { uri = position.textDocument.uri, query = query })
    else
      explanation.show_case(client, position)
    end
  end)
end

function M.eval()
  server.with_client(require('chops.cases').list_failures)
end

---@param query? string
function M.add_query(query)
  local uri = vim.uri_from_bufnr(0)
  server.with_client(function(client)
    require('chops.labelling').add(client, { uri = uri, query = query })
  end)
end

--- Text for a status line: progress, then how many labelled queries pass.
function M.status()
  return require('chops.status').line()
end

return M
