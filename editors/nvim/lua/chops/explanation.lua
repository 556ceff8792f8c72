--- Shows explanations in a floating window.

local server = require('chops.server')

local M = {}

local function float(markdown)
  vim.lsp.util.open_floating_preview(vim.split(markdown, '\n'), 'markdown', {
    border = vim.o.winborder == '' and 'rounded' or nil,
    title = ' Why this rank ',
    max_width = 90,
  })
end

---@param subject { uri: string, query?: string }
function M.show(client, subject)
  server.request(client, 'chops/explain', subject, function(result)
    float(result.markdown)
  end)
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
