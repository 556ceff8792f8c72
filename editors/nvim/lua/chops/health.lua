--- `:checkhealth chops`

local server = require('chops.server')

local M = {}

local TIMEOUT = 10000

local function check_program()
  local cmd, missing = vim.lsp.config.chops.cmd, server.missing_program()
  if missing then
    return vim.health.error(missing .. ' was not found', server.INSTALL)
  elseif type(cmd) ~= 'table' or cmd[2] ~= 'serve' then
    return vim.health.info('The server has a custom command')
  end
  local run = vim.system({ cmd[1], '--version' }, { text = true }):wait(TIMEOUT)
  if run.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(run.stdout), vim.fn.exepath(cmd[1])))
  else
    vim.health.error(('%s does not run: %s'):format(cmd[1], run.stderr or ''), server.INSTALL)
  end
end

local function check_client(client)
  local root = client.root_dir or 'Files outside any root'
  local reply = client:request_sync('chops/status', vim.empty_dict(), TIMEOUT)
  local status = reply and reply.result
  if not status then
    return vim.health.error(root .. ': no answer', 'The log is ' .. vim.lsp.log.get_filename())
  end
  local summary = ('%s: %s, %s stage'):format(
    root,
    require('chops.status').describe(status),
    status.stage
  )
  if server.optional(status.problem) then
    vim.health.warn(summary, status.problem)
  else
    vim.health.ok(summary)
  end
end

function M.check()
  vim.health.start('Set-up')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program()
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('chops') then
    vim.health.warn('The server is not enabled', "Add vim.lsp.enable('chops') to init.lua")
  end
  local picker, problem = require('chops.search').picker()
  if picker then
    vim.health.ok(':ChopsSearch uses ' .. picker)
  else
    vim.health.error(problem)
  end

  vim.health.start('Servers')
  local clients = vim.lsp.get_clients({ name = 'chops' })
  if #clients == 0 then
    vim.health.info('None is running. Opening a Markdown file starts one.')
  end
  for _, client in ipairs(clients) do
    check_client(client)
  end
end

return M
