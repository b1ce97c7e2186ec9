if vim.g.loaded_wirelint then
  return
end
vim.g.loaded_wirelint = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('wirelint needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Wirelint', function(call)
  require('wirelint.commands').run(call.args)
end, {
  nargs = '+',
  desc = 'Draw, fix or plan a workflow',
  complete = function(word, line, cursor)
    return require('wirelint.commands').complete(word, line:sub(1, cursor))
  end,
})
