--- Reaches the server from any buffer.

local M = {}

local START_TIMEOUT = 20000

M.INSTALL = 'Clone chops-lsp, then run: pipx install /path/to/chops-lsp'

function M.tell(message, level)
  vim.notify('chops: ' .. message, level)
end

--- The server's program if it cannot be run.
---@return string?
function M.missing_program()
  local cmd = vim.lsp.config.chops.cmd
  return type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 and cmd[1] or nil
end

local function start()
  local file = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) or ''
  local folder = file ~= '' and vim.fs.dirname(file) or vim.fs.normalize(vim.fn.getcwd())
  local config = vim.deepcopy(vim.lsp.config.chops)
  if type(config.root_dir) ~= 'string' then
    config.root_dir = require('chops.root').find(folder)
  end
  -- This reuses a client that has the same root.
  local id = vim.lsp.start(config, { attach = false })
  return id and vim.lsp.get_client_by_id(id)
end

--- Calls `action` with this buffer's client, starting one for its root if need be.
---@param action fun(client: vim.lsp.Client)
function M.with_client(action)
  local client = vim.lsp.get_clients({ name = 'chops', bufnr = 0 })[1]
  if not client then
    local missing = M.missing_program()
    if missing then
      return M.tell(('%s was not found. %s'):format(missing, M.INSTALL), vim.log.levels.ERROR)
    end
    client = start()
  end
  if client then
    vim.wait(START_TIMEOUT, function()
      return client.initialized or client:is_stopped()
    end, 20)
  end
  if not (client and client.initialized) then
    return M.tell('the server did not start. See :checkhealth chops', vim.log.levels.ERROR)
  end
  require('chops.saving').watch(client)
  action(client)
end

--- Sends a request. An error is shown to the user, and `on_result` is then not called.
function M.request(client, method, params, on_result)
  client:request(method, params, function(err, result)
    if err then
      M.tell(err.message, vim.log.levels.WARN)
    elseif on_result then
      on_result(result)
    end
  end)
end

--- JSON's null as nil.
function M.optional(value)
  if value ~= vim.NIL then
    return value
  end
end

return M
