--- Turns code lenses on, which Neovim leaves off.

local M = {}

-- Neovim 0.11 has no `enable`, and refreshes lenses only when told to.
local AUTOMATIC = vim.lsp.codelens.enable ~= nil

function M.enable(bufnr)
  if vim.g.chops_lenses == false or vim.g.chops_lenses == 0 then
    return
  elseif AUTOMATIC then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  else
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
end

function M.refresh(client_id)
  local client = not AUTOMATIC and vim.lsp.get_client_by_id(client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    M.enable(bufnr)
  end
end

return M
