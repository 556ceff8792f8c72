--- Which folder a file's server looks after.

local M = {}

local CONFIGS = { 'chops-lsp.toml', 'chops-search.toml' }
local QUERIES = { 'queries.toml', 'known-failures.toml' }

local function spellings(stem, ...)
  return vim.tbl_map(function(extension)
    return stem .. '.' .. extension
  end, { ... })
end

local GENERATORS = vim
  .iter({
    { 'zola.toml', 'book.toml', '.vitepress', '.obsidian' },
    spellings('hugo', 'toml', 'yaml', 'yml', 'json'),
    spellings('mkdocs', 'yml', 'yaml'),
    spellings('docusaurus.config', 'js', 'ts', 'mjs', 'cjs', 'mts'),
    spellings('astro.config', 'mjs', 'ts', 'js', 'mts'),
    spellings('_config', 'yml', 'yaml', 'toml'),
  })
  :flatten()
  :totable()

-- Many programs use these names, so they mark Zola or Hugo only beside a content folder.
local AMBIGUOUS = { 'config/_default', unpack(spellings('config', 'toml', 'yaml', 'yml', 'json')) }

local function holds(folder, names)
  return vim.iter(names):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
  end)
end

local function is_configured(folder)
  return holds(folder, CONFIGS)
end

local function is_site(folder)
  return holds(folder, GENERATORS) or (holds(folder, AMBIGUOUS) and holds(folder, { 'content' }))
end

local function is_repository(folder)
  return holds(folder, { '.git' })
end

--- The nearest folder with a config, else with a site, else the git root, else the working
--- directory. A file outside all of these has no root, and the server reads it alone.
---@param start string
---@return string?
function M.find(start)
  local folders = { start }
  for parent in vim.fs.parents(start) do
    if is_repository(folders[#folders]) then
      break
    end
    table.insert(folders, parent)
  end
  for _, marked in ipairs({ is_configured, is_site, is_repository }) do
    local root = vim.iter(folders):find(marked)
    if root then
      return root
    end
  end
  local cwd = vim.fs.normalize(vim.fn.getcwd())
  return vim.fs.relpath(cwd, start) and cwd or nil
end

--- As `root_dir`. Most TOML has nothing to do with docs, and must not start a server.
function M.for_buffer(bufnr, on_dir)
  local file = vim.api.nvim_buf_get_name(bufnr)
  if not vim.startswith(vim.uri_from_bufnr(bufnr), 'file:') or file == '' then
    return
  end
  local root, name = M.find(vim.fs.dirname(file)), vim.fs.basename(file)
  if
    vim.bo[bufnr].filetype ~= 'toml'
    or vim.list_contains(CONFIGS, name)
    or vim.list_contains(QUERIES, name)
    or (root and is_configured(root))
  then
    on_dir(root)
  end
end

return M
