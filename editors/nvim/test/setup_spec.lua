local t = require('harness')

--- The root that the config gives `file` in a folder of `others`: false if it does not attach.
local function root_of(file, others)
  local top = vim.fn.tempname()
  for _, name in ipairs({ file, unpack(others) }) do
    t.write(top .. '/' .. name, {})
  end
  top = vim.uv.fs_realpath(top)
  vim.fn.chdir(top)
  local bufnr = vim.fn.bufadd(top .. '/' .. file)
  vim.cmd(
    ('noautocmd call setbufvar(%d, "&filetype", "%s")'):format(
      bufnr,
      vim.filetype.match({ filename = file })
    )
  )
  local found = false
  vim.lsp.config.chops.root_dir(bufnr, function(root)
    found = vim.fs.relpath(top, root)
  end)
  return found
end

t.test('the root is a config, else a site, else the repository, else the cwd', function()
  t.equal(root_of('a/b/c/p.md', { 'a/chops-lsp.toml', 'a/b/mkdocs.yml' }), 'a')
  t.equal(root_of('a/b/c/p.md', { 'a/.git', 'a/b/mkdocs.yml' }), 'a/b')
  t.equal(root_of('a/b/content/p.md', { 'a/.git', 'a/b/config.toml' }), 'a/b')
  t.equal(root_of('a/b/c/p.md', { 'a/.git', 'a/b/config.toml', 'chops-lsp.toml' }), 'a')
  t.equal(root_of('a/b/p.md', {}), '.')
end)

t.test('only TOML that concerns docs starts the server', function()
  t.equal(root_of('Cargo.toml', { '.git' }), false)
  t.equal(root_of('fixtures/queries.toml', { '.git' }), '.')
  t.equal(root_of('search/cases.toml', { 'chops-lsp.toml' }), '.')
end)

t.test(':checkhealth reports the server and its root', function()
  t.open('content/concepts/regions.md')
  vim.cmd('silent checkhealth chops')
  t.eventually(function()
    t.contains(t.text(0), 'chops-lsp, version')
    t.contains(t.text(0), t.root .. ': ')
  end)
  assert(not t.text(0):find('ERROR'), t.text(0))
end)

t.test('each command has help', function()
  local folder = vim.fn.tempname()
  t.write(
    folder .. '/chops.txt',
    vim.fn.readfile(vim.api.nvim_get_runtime_file('doc/chops.txt', false)[1])
  )
  vim.cmd.helptags(folder)
  local commands = vim.fn.getcompletion('Chops', 'command')
  t.equal(#commands, 4)
  for _, name in ipairs(commands) do
    t.contains(t.read(folder .. '/tags'), ':' .. name .. '\t')
  end
end)

t.test('with no server, a command says how to install one', function()
  local cmd = vim.lsp.config.chops.cmd
  vim.lsp.config('chops', { cmd = { 'no-such-chops-lsp' } })
  vim.cmd('ChopsSearch deploy')
  vim.lsp.config('chops', { cmd = cmd })
  t.told('pipx install')
end)
