---@param find fun(query: string): chops.Hit[]
return function(find, query)
  require('snacks').picker.pick({
    title = 'Search docs',
    -- A live picker gives the input to the finder, and does no matching of its own.
    live = true,
    supports_live = true,
    search = query,
    show_empty = true,
    sort = { fields = { 'idx' } },
    finder = function(_, context)
      return vim.tbl_map(function(hit)
        return { text = hit.label, file = hit.file, pos = { hit.line, 0 }, hit = hit }
      end, find(context.filter.search))
    end,
    format = function(item)
      return { { item.hit.label }, { '  ' }, { item.hit.path, 'SnacksPickerComment' } }
    end,
  })
end
