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

--- Neovim 0.12.2 takes the spent timer of a buffer's last edit for a pending request, and so
--- ignores every later refresh. Verdicts arrive after that timer, and lenses would stay stale.
local function drop_spent_timers()
  for _, provider in pairs(require('vim.lsp._capability').all.codelens.active) do
    if provider.timer and provider.timer:is_closing() then
      provider.timer = nil
    end
  end
end

function M.on_refresh(...)
  -- These are Neovim's internals, which a later release may change.
  pcall(drop_spent_timers)
  local default = vim.lsp.handlers['workspace/codeLens/refresh']
  return default and default(...) or vim.NIL
end

return M
