--- Shows explanations in a floating window, and keeps them true while it is open.

local server = require('chops.server')

local M = {}

--- The open explanation: its window, text and subject, and the client that gave it.
local shown

local function float(markdown)
  local _, window = vim.lsp.util.open_floating_preview(vim.split(markdown, '\n'), 'markdown', {
    border = vim.o.winborder == '' and 'rounded' or nil,
    title = ' Why this rank ',
    max_width = 100,
  })
  return window
end

---@param subject { uri: string, query?: string }
function M.show(client, subject)
  server.request(client, 'chops/explain', subject, function(result)
    shown = vim.tbl_extend('error', result, { window = float(result.markdown), client = client })
  end)
end

local function redraw(markdown)
  local bufnr = vim.api.nvim_win_get_buf(shown.window)
  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, vim.split(markdown, '\n'))
  vim.bo[bufnr].modifiable = false
  vim.api.nvim_win_set_height(shown.window, vim.api.nvim_win_text_height(shown.window, {}).all)
  shown.markdown = markdown
end

function M.refresh(client_id)
  local asked = shown
  local function is_open()
    return asked and asked == shown and vim.api.nvim_win_is_valid(asked.window)
  end
  if is_open() and asked.client.id == client_id then
    server.request(asked.client, 'chops/explain', asked.subject, function(result)
      if is_open() and result.markdown ~= asked.markdown then
        redraw(result.markdown)
      end
    end)
  end
end

--- Explains the case under the cursor in a queries file.
function M.show_case(client, position)
  server.request(client, 'textDocument/hover', position, function(hover)
    if hover then
      float(hover.contents.value)
    else
      server.tell('there is no labelled query under the cursor')
    end
  end)
end

return M
