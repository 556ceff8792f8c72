---@param find fun(query: string): chops.Hit[]
return function(find, query)
  local function entry(hit)
    return {
      value = hit,
      ordinal = hit.label,
      filename = hit.file,
      lnum = hit.line,
      col = 1,
      text = hit.snippet,
      display = function()
        local text = ('%s  %s'):format(hit.label, hit.path)
        return text, { { { #hit.label, #text }, 'TelescopeResultsComment' } }
      end,
    }
  end
  require('telescope.pickers')
    .new({}, {
      prompt_title = 'Search docs',
      default_text = query,
      finder = require('telescope.finders').new_dynamic({ fn = find, entry_maker = entry }),
      -- Any other sorter drops and reorders hits by their likeness to the prompt.
      sorter = require('telescope.sorters').highlighter_only({}),
      previewer = require('telescope.config').values.qflist_previewer({}),
    })
    :find()
end
