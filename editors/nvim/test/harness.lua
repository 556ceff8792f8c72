--- Runs tests in this Neovim, on a copy of the sample site.

local M = { messages = {} }

local PATIENCE = 90000
local tests = {}

function M.test(name, body)
  table.insert(tests, { name = name, body = body })
end

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(('expected %q in %q'):format(part, text), 2)
  end
end

--- Repeats `check` until it stops raising, and returns what it returns.
function M.eventually(check, patience)
  local deadline = vim.uv.now() + (patience or PATIENCE)
  while true do
    local ok, result = pcall(check)
    if ok then
      return result
    elseif vim.uv.now() > deadline then
      error(result, 0)
    end
    vim.wait(100)
  end
end

function M.write(file, lines)
  vim.fn.mkdir(vim.fs.dirname(file), 'p')
  vim.fn.writefile(lines, file)
end

function M.read(file)
  return table.concat(vim.fn.readfile(file), '\n')
end

function M.text(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), '\n')
end

--- Edits a file, and returns its client once that is idle.
function M.open(file, line)
  vim.cmd.edit(file)
  vim.api.nvim_win_set_cursor(0, { line or 1, 0 })
  return M.eventually(function()
    local client = assert(vim.lsp.get_clients({ name = 'chops', bufnr = 0 })[1], 'not attached')
    assert(client:request_sync('chops/status', vim.empty_dict(), 5000).result.ready, 'not ready')
    return client
  end, 300000)
end

function M.told(part)
  M.eventually(function()
    M.contains(table.concat(M.messages, '\n'), part)
  end)
end

--- Waits for a floating window that holds `part`.
function M.float(part)
  M.eventually(function()
    M.contains(M.text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)), part)
  end)
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

--- The command line's results, as each file and line that a picker should offer.
function M.ranked(query)
  local command = { vim.lsp.config.chops.cmd[1], 'search', '--json', '--limit', '20', query }
  local hits = vim.json.decode(vim.system(command, { cwd = M.root }):wait().stdout).results
  assert(#hits > 0, 'nothing is found for ' .. query)
  local places, labels = {}, {}
  for _, hit in ipairs(hits) do
    for index, section in ipairs(hit.sections) do
      local line = index == 1 and hit.snippetLine or section.line
      table.insert(places, { M.root .. '/' .. hit.path, line })
      table.insert(labels, index == 1 and hit.title or '  › ' .. section.heading)
    end
  end
  return places, labels
end

function M.quickfix()
  return vim.tbl_map(function(item)
    return { vim.api.nvim_buf_get_name(item.bufnr), item.lnum }
  end, vim.fn.getqflist())
end

--- A copy of a folder of fixtures.
function M.copy(fixture)
  local folder = vim.fn.tempname()
  assert(vim.system({ 'cp', '-R', M.fixtures .. '/' .. fixture, folder }):wait().code == 0)
  return vim.uv.fs_realpath(folder)
end

local function reset()
  vim.cmd('cclose | silent only')
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    vim.cmd('silent! bwipeout! ' .. buffer.bufnr)
  end
  vim.fn.setqflist({}, 'f')
  vim.fn.chdir(M.root)
  vim.g.chops_picker = nil
  M.messages = {}
end

function M.run(here, specs)
  M.fixtures = here .. '/../../../fixtures'
  M.root = M.copy('site')
  vim.notify = function(message)
    table.insert(M.messages, message)
  end
  vim.tbl_map(require, specs)
  tests = vim.tbl_filter(function(test)
    return test.name:find(vim.env.ONLY or '', 1, true)
  end, tests)
  local failures = 0
  for _, test in ipairs(tests) do
    reset()
    local ok, problem = xpcall(test.body, debug.traceback)
    io.stdout:write(ok and 'ok    ' or 'FAIL  ', test.name, '\n', ok and '' or problem .. '\n')
    failures = failures + (ok and 0 or 1)
  end
  io.stdout:write(('%d of %d pass in Neovim %s\n'):format(#tests - failures, #tests, vim.version()))
  return failures == 0
end

return M
