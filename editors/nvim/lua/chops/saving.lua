--- Writes the server's edits to buffers that the user is not looking at, which would otherwise be
--- missing from the next commit. A buffer that held unsaved work is left for the user to write.

local server = require('chops.server')

local M = {}

--- For each client, what the edit for a rename under way changes.
local renaming = {}
local watched = {}

--- The buffers that an edit will change, each with whether it is modified now.
---@return { bufnr: integer, modified: boolean }[]
local function targets(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    uris[#uris + 1] = change.textDocument and change.textDocument.uri
  end
  return vim.tbl_map(function(uri)
    local bufnr = vim.uri_to_bufnr(uri)
    return { bufnr = bufnr, modified = vim.bo[bufnr].modified }
  end, uris)
end

function M.write(title, edited)
  local state = 'written'
  for _, target in ipairs(edited) do
    if target.modified then
      state = 'not written'
    elseif vim.api.nvim_buf_is_loaded(target.bufnr) then
      vim.api.nvim_buf_call(target.bufnr, function()
        vim.cmd('silent update ++p')
      end)
    end
  end
  server.tell(('%s (%s)'):format(title, state))
end

function M.on_apply_edit(_, params, context)
  local edited = targets(params.edit)
  local encoding = vim.lsp.get_client_by_id(context.client_id).offset_encoding
  local applied, problem = pcall(function()
    vim.lsp.util.apply_workspace_edit(params.edit, encoding)
    M.write(params.label, edited)
  end)
  if not applied then
    server.tell(problem, vim.log.levels.ERROR)
  end
  return { applied = applied, failureReason = problem }
end

--- An action's command runs after its edit.
local function write_after(action)
  local edited = action.edit and not action.command and targets(action.edit) or {}
  local function is_elsewhere(target)
    return target.bufnr ~= vim.api.nvim_get_current_buf()
  end
  if vim.iter(edited):any(is_elsewhere) then
    action.command = { title = action.title, command = 'chops.writeEdited', arguments = edited }
  end
end

local ON_REPLY = {
  ['textDocument/codeAction'] = function(actions)
    vim.iter(actions):each(write_after)
  end,
  ['codeAction/resolve'] = write_after,
  ['workspace/willRenameFiles'] = function(edit, client)
    renaming[client.id] = targets(edit)
  end,
}

--- Neovim and file managers apply these replies' edits themselves, and call no handler of ours.
---@param client vim.lsp.Client
function M.watch(client)
  if watched[client.id] then
    return
  end
  watched[client.id] = true
  local request, notify = client.request, client.notify
  function client:request(method, params, handler, ...)
    local on_reply = handler and ON_REPLY[method]
    return request(self, method, params, on_reply and function(err, result, ...)
      if server.optional(result) then
        on_reply(result, client)
      end
      return handler(err, result, ...)
    end or handler, ...)
  end
  function client:notify(method, ...)
    if method == 'workspace/didRenameFiles' and renaming[client.id] then
      local edited = renaming[client.id]
      renaming[client.id] = nil
      vim.schedule(function()
        M.write('the labelled queries follow the rename', edited)
      end)
    end
    return notify(self, method, ...)
  end
end

return M
