local t = require('harness')

local PARAPHRASE = 'make my app handle more traffic'

local function diagnostics(code)
  return vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'chops' and diagnostic.code == code
  end, vim.diagnostic.get(0))
end

local function lenses()
  if not vim.lsp.codelens.enable then
    return vim.lsp.codelens.get(0)
  end
  return vim.tbl_map(function(each)
    return each.lens
  end, vim.lsp.codelens.get({ bufnr = 0 }))
end

local function lens(title)
  return t.eventually(function()
    local first = lenses()[1].command
    t.contains(first.title, title)
    return first
  end)
end

local function answer(text)
  vim.ui.input = function(_, on_confirm)
    on_confirm(text)
  end
end

t.test('a paraphrase is listed in order, and opens at the passage', function()
  t.open('content/concepts/regions.md')
  for _, query in ipairs({ 'deploy', PARAPHRASE }) do
    local expected, labels = t.ranked(query)
    vim.cmd('ChopsSearch ' .. query)
    t.eventually(function()
      t.equal(t.quickfix(), expected)
    end)
    for row, label in ipairs(labels) do
      t.contains(vim.fn.getline(row), label)
    end
    vim.cmd('normal \r')
    t.equal({ vim.api.nvim_buf_get_name(0), vim.fn.line('.') }, expected[1])
  end
end)

t.test('search prompts, and works from a buffer that has no server', function()
  local expected = t.ranked(PARAPHRASE)
  answer(PARAPHRASE)
  vim.cmd('ChopsSearch')
  t.eventually(function()
    t.equal(t.quickfix(), expected)
  end)
  t.equal(#vim.lsp.get_clients({ name = 'chops' }), 1)
  vim.cmd('ChopsSearch "zzyzx qqq"')
  t.told('no page matches')
end)

t.test('a missing description is reported, and its fix clears it', function()
  t.open('content/guides/scheduled-jobs.md')
  t.eventually(function()
    t.equal(#diagnostics('missing-description'), 1)
  end)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, 'Add description')
    end,
  })
  t.eventually(function()
    t.contains(t.text(0), '\ndescription = "')
    t.equal(diagnostics('missing-description'), {})
  end)
end)

t.test('an unsaved edit that loses a query is seen everywhere, until it is undone', function()
  t.open('content/reference/lockfile.md')
  local before = t.eventually(function()
    return assert(require('chops').status():match('^chops: %d+/%d+ pass$'))
  end)
  local lens_before = lens('pass').title
  vim.cmd('silent %substitute/frozen_digest/checksum/')
  t.eventually(function()
    t.contains(diagnostics('eval-regression')[1].message, 'frozen_digest')
    assert(require('chops').status() ~= before, 'the status has not changed')
    assert(lens('✗').title ~= lens_before, 'the lens has not changed')
  end)
  vim.cmd('ChopsEval')
  t.told('labelled queries pass')
  t.equal(t.quickfix()[1], { t.root .. '/fixtures/queries.toml', 4 })
  t.equal(vim.fn.getqflist()[1].type, 'E')
  vim.cmd('cclose | silent undo')
  t.eventually(function()
    t.equal(diagnostics('eval-regression'), {})
    t.equal(require('chops').status(), before)
  end)
end)

t.test('the hover, the command and the lens explain a page', function()
  local client = t.open('content/reference/lockfile.md', 2)
  vim.lsp.buf.hover()
  t.float('frozen_digest')
  vim.cmd('ChopsExplain frozen_digest')
  t.float('Pin dependencies is **1st**')
  client:exec_cmd(lens('quer'))
  t.float('frozen_digest')
end)

t.test('a queries file has lenses, and the case under the cursor is explained', function()
  t.open('fixtures/queries.toml', 4)
  lens('✓ pass')
  vim.cmd('ChopsExplain')
  t.float('**Passes** “frozen_digest”')
end)

t.test('a query is recorded and written, but unsaved work is left unwritten', function()
  t.open('content/concepts/regions.md')
  answer('where are the "servers" | 100%')
  vim.cmd('ChopsAddQuery')
  t.told('for this page in fixtures/queries.toml (written)')
  t.contains(t.read('fixtures/queries.toml'), 'servers')
  t.contains(t.read('fixtures/queries.toml'), '| 100%')

  local queries = vim.fn.bufnr(t.root .. '/fixtures/queries.toml')
  vim.api.nvim_buf_set_lines(queries, 0, 0, false, { '# A draft.' })
  t.open('content/concepts/regions.md')
  vim.cmd('ChopsAddQuery data residency rules')
  t.told('(not written)')
  t.contains(t.text(queries), 'q = "data residency rules"')
  assert(not t.read('fixtures/queries.toml'):find('A draft'), 'the draft was written')
end)

t.test("in a plain folder, a page's lens prompts and creates the queries file", function()
  local folder = vim.fn.tempname()
  t.write(folder .. '/guide.md', { '# Guide', '', 'How to begin.' })
  vim.fn.chdir(folder)
  local client = t.open('guide.md')
  answer('how to begin')
  client:exec_cmd(lens('add one'))
  t.told('(written)')
  t.contains(t.read('fixtures/queries.toml'), 'q = "how to begin"')
  lens('✓ 1 of 1')
  client:stop()
end)

t.test('Marksman and chops both serve one buffer', function()
  local root = t.root
  t.open('content/reference/lockfile.md', 2)
  local id =
    assert(vim.lsp.start({ name = 'marksman', cmd = { 'marksman', 'server' }, root_dir = root }))
  local marksman = vim.lsp.get_client_by_id(id)
  t.eventually(function()
    t.equal(#vim.lsp.get_clients({ bufnr = 0 }), 2)
    assert(marksman:request_sync('workspace/symbol', { query = '' }, 5000).result, 'no answer')
  end)
  vim.lsp.buf.hover()
  t.float('frozen_digest')
  local expected = t.ranked(PARAPHRASE)
  vim.cmd('ChopsSearch ' .. PARAPHRASE)
  t.eventually(function()
    t.equal(t.quickfix(), expected)
  end)
  marksman:stop()
end)
