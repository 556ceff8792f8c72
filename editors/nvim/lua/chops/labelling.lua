--- Records labelled queries.

local server = require('chops.server')

local M = {}

---@param subject { uri: string, query?: string }
function M.add(client, subject)
  local function record(query)
    if query and vim.trim(query) ~= '' then
      server.request(client, 'workspace/executeCommand', {
        command = 'chops.addQuery',
        arguments = { { uri = subject.uri, query = query } },
      })
    end
  end
  if subject.query then
    record(subject.query)
  else
    vim.ui.input({ prompt = 'Query that should find this page: ' }, record)
  end
end

local function edited_buffers(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    uris[#uris + 1] = change.textDocument and change.textDocument.uri
  end
  return vim.tbl_map(vim.uri_to_bufnr, uris)
end

--- Applies the server's edit to the queries file, and writes it unless it holds unsaved work.
function M.apply_and_save(_, params, context)
  local was_modified = {}
  for _, bufnr in ipairs(edited_buffers(params.edit)) do
    was_modified[bufnr] = vim.bo[bufnr].modified
  end
  local encoding = vim.lsp.get_client_by_id(context.client_id).offset_encoding
  local applied, problem = pcall(function()
    vim.lsp.util.apply_workspace_edit(params.edit, encoding)
    for bufnr, modified in pairs(was_modified) do
      if not modified then
        vim.api.nvim_buf_call(bufnr, function()
          vim.cmd('silent write ++p')
        end)
      end
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(bufnr), ':~:.')
      server.tell(('added the query to %s%s'):format(name, modified and ' (not written)' or ''))
    end
  end)
  if not applied then
    server.tell(problem, vim.log.levels.ERROR)
  end
  return { applied = applied, failureReason = problem }
end

return M
