-- fzf-lua looks for the file name after an en space, so a page's text must hold none.
local EN_SPACE = '\u{2002}'

---@param find fun(query: string): chops.Hit[]
return function(find, query)
  local fzf = require('fzf-lua')
  local function entries(typed)
    -- Newer releases pass a list that holds the query.
    typed = type(typed) == 'table' and typed[1] or typed
    return vim.tbl_map(function(hit)
      local file = vim.fn.fnamemodify(hit.file, ':.'):gsub('%c', '?')
      return ('%s:%d:1: %s'):format(file, hit.line, (hit.label:gsub(EN_SPACE, ' ')))
    end, find(type(typed) == 'string' and typed or ''))
  end
  fzf.fzf_live(entries, {
    prompt = 'Search docs> ',
    query = query,
    exec_empty_query = true,
    previewer = 'builtin',
    actions = {
      ['enter'] = fzf.actions.file_edit_or_qf,
      ['ctrl-s'] = fzf.actions.file_split,
      ['ctrl-v'] = fzf.actions.file_vsplit,
      ['ctrl-t'] = fzf.actions.file_tabedit,
    },
  })
end
