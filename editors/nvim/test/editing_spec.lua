-- Sections, fixes, renames and recording. Each test has its own copy of a small site, in git.

local t = require('harness')

local QUERIES, KNOWN = 'fixtures/queries.toml', 'fixtures/known-failures.toml'
local BAT = 'docs/mammals/bat.md'

local function git(...)
  local identity = { 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.org' }
  assert(vim.system(vim.list_extend(identity, { ... })):wait().code == 0)
end

local function test(name, body)
  t.test(name, function()
    local root = t.copy('editors')
    vim.fn.chdir(root)
    git('init')
    git('add', '.')
    git('commit', '-m', 'Start')
    local select = vim.ui.select
    local ok, problem = xpcall(body, debug.traceback, root)
    vim.ui.select = select
    for _, client in ipairs(vim.lsp.get_clients({ name = 'chops' })) do
      if client.root_dir == root then
        client:stop()
      end
    end
    assert(ok, problem)
  end)
end

local function line_of(file, text)
  return vim.fn.match(vim.fn.readfile(file), '\\V' .. text) + 1
end

local function on_disk(file, part)
  t.eventually(function()
    t.contains(t.read(file), part)
  end)
end

local function passes(count)
  t.eventually(function()
    t.equal(require('chops').status(), ('chops: %s pass'):format(count))
  end)
end

--- Answers each menu with its entry that holds `part`.
local function choose(part)
  vim.ui.select = function(items, options, on_choice)
    on_choice(vim.iter(items):find(function(item)
      return options.format_item(item):find(part, 1, true)
    end))
  end
end

local function search(query)
  vim.cmd('ChopsSearch ' .. query)
  t.eventually(function()
    t.equal(vim.fn.getqflist({ title = 0 }).title, 'chops: ' .. query)
  end)
end

test(
  'other sections are listed under their page, and included text opens its partial',
  function(root)
    t.open(BAT)
    search('holt')
    local heading = assert(vim.fn.getline(2):match('^  › (Holts.-) +|'))
    local otter = root .. '/docs/mammals/otter.md'
    t.equal(t.quickfix()[1][1], otter)
    t.equal(t.quickfix()[2], { otter, line_of(otter, '## ' .. heading) })
    search('collar_frequency')
    t.contains(vim.fn.getline(1), 'Wombats › Radio collars')
    local partial = root .. '/partials/tracking.md'
    t.equal(t.quickfix()[1], { partial, line_of(partial, '### Radio collars') })
  end
)

test('an open explanation follows the pages', function()
  t.open('docs/birds/swift.md')
  vim.cmd('ChopsExplain summer bird migration')
  local window = t.eventually(function()
    return assert(vim.b.lsp_floating_preview)
  end)
  t.contains(t.text(vim.api.nvim_win_get_buf(window)), '| Migration studies (1st) |')
  git('rm', 'docs/birds/ringing.md')
  t.eventually(function()
    assert(not t.text(vim.api.nvim_win_get_buf(window)):find('Migration studies'))
  end)
end)

test('recording a query that has a case changes that case', function()
  t.open('docs/birds/swift.md')
  choose('Also accept')
  vim.cmd('ChopsAddQuery Heron')
  on_disk(QUERIES, 'expect = ["docs/birds/heron.md", "docs/birds/swift.md"]')
  t.open('docs/mammals/otter.md')
  choose('Expect only')
  vim.cmd('ChopsAddQuery heron')
  on_disk(QUERIES, 'q = "heron"\nexpect = ["docs/mammals/otter.md"]')
  passes('2/3')
end)

test("a file manager's rename is followed, and the queries file is written", function(root)
  local client = t.open(BAT)
  local old, new = root .. '/docs/birds', root .. '/docs/waders'
  local params =
    { files = { { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_fname(new) } } }
  local edit = client:request_sync('workspace/willRenameFiles', params, 60000).result
  vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  assert(vim.uv.fs_rename(old, new))
  client:notify('workspace/didRenameFiles', params)
  on_disk(QUERIES, 'docs/waders/heron.md')
  on_disk(KNOWN, 'docs/waders/swift.md')
  passes('3/3')
end)

test('a page that git removes is gone, though its buffer is open', function()
  t.open('docs/birds/heron.md')
  passes('3/3')
  git('rm', 'docs/birds/heron.md')
  passes('2/3')
end)

test('a suggested edit mends a failing case, and its page is written', function()
  t.open(KNOWN, line_of(KNOWN, 'summer'))
  choose('swift.md')
  vim.lsp.buf.code_action()
  on_disk('docs/birds/swift.md', 'migration')
  t.told('(written)')
  t.eventually(function()
    vim.cmd('ChopsExplain')
    vim.wait(200)
    t.contains(t.text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)), '**Passes**')
  end)
end)

test('a label follows its answer to another page', function()
  local lines = vim.fn.readfile(BAT)
  local first, after = line_of(BAT, '## Detectors'), line_of(BAT, '## Winter')
  local front =
    { '---', 'title: Equipment', 'description: What to carry.', 'tags: [mammals]', '---' }
  t.write('docs/equipment.md', vim.list_extend(front, lines, first, after - 1))
  t.write(BAT, vim.list_extend(vim.list_slice(lines, 1, first - 1), lines, after))
  t.open(QUERIES, line_of(QUERIES, 'heterodyne_dial'))
  passes('2/3')
  choose('docs/equipment.md')
  vim.lsp.buf.code_action()
  passes('3/3')
  t.contains(t.text(0), 'q = "heterodyne_dial"\nexpect = ["docs/equipment.md')
end)

test('source.fixAll fixes a file, and leaves writing it to the user', function()
  t.open('docs/birds/owl.md', 8)
  vim.lsp.buf.code_action({ apply = true, context = { only = { 'source.fixAll' } } })
  t.eventually(function()
    t.contains(t.text(0), '\ndescription: "This guide')
  end)
  assert(vim.bo.modified)
end)
