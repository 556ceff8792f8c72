-- A user's whole set-up, and the runner: nvim --clean --headless -u editors/nvim/test/init.lua
-- With $ONLY set, it runs the tests whose names hold that text.

local here = vim.fs.dirname(vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p'))
local program = vim.env.CHOPS_LSP or vim.fs.normalize(here .. '/../../../.venv/bin/chops-lsp')

vim.opt.runtimepath:append(vim.fs.dirname(here))
vim.o.swapfile = false
vim.lsp.config('chops', { cmd = { program, 'serve', '--stdio' } })
vim.lsp.enable('chops')

package.path = here .. '/?.lua;' .. package.path
vim.api.nvim_create_autocmd('VimEnter', {
  -- Scheduled, because autocommands do not fire inside this one.
  callback = vim.schedule_wrap(function()
    local ran, passed = xpcall(function()
      return require('harness').run(
        here,
        { 'site_spec', 'editing_spec', 'pickers_spec', 'setup_spec' }
      )
    end, function(problem)
      io.stdout:write(debug.traceback(problem), '\n')
    end)
    vim.cmd(ran and passed and 'qall!' or 'cquit')
  end),
})
