--- Hits in the quickfix list, for when no picker is installed.

--- Titles first, in a column, in place of the usual file name and position.
local function lines(info)
  local items = vim.fn.getqflist({ id = info.id, items = 0 }).items
  local width = 0
  for _, item in ipairs(items) do
    width = math.max(width, vim.fn.strdisplaywidth(item.module))
  end
  return vim.tbl_map(function(item)
    local padding = (' '):rep(width - vim.fn.strdisplaywidth(item.module))
    return ('%s%s |%3d| %s'):format(item.module, padding, item.lnum, item.text)
  end, vim.list_slice(items, info.start_idx, info.end_idx))
end

---@param find fun(query: string): chops.Hit[]
return function(find, query)
  local function list(typed)
    if not typed then
      return
    end
    local items = vim.tbl_map(function(hit)
      return { filename = hit.file, module = hit.label, lnum = hit.line, text = hit.snippet }
    end, find(typed))
    if #items == 0 then
      return require('chops.server').tell(('no page matches “%s”'):format(typed))
    end
    vim.fn.setqflist(
      {},
      ' ',
      { title = 'chops: ' .. typed, items = items, quickfixtextfunc = lines }
    )
    vim.cmd('botright copen ' .. math.min(#items, 10))
    vim.wo[0][0].wrap = false
  end
  if query then
    list(query)
  else
    vim.ui.input({ prompt = 'Search docs: ' }, list)
  end
end
