-- Edits the starter content in Neovim, and checks what the language server gives. `.ci/editor` runs it.

-- In milliseconds. The limit is only so that a failure ends.
local PATIENCE = 60000

---@param what string
---@param holds fun(): boolean
local function wait_until(what, holds)
  assert(vim.wait(PATIENCE, holds, 10), "it never happened that " .. what)
end

---@param command string
local function attach_by(command)
  vim.cmd(command)
  wait_until("the server attached", function()
    local clients = vim.lsp.get_clients and vim.lsp.get_clients({ bufnr = 0 }) or vim.lsp.buf_get_clients(0)
    for _, client in pairs(clients) do
      if client.initialized and not client.is_stopped(client) then
        return true
      end
    end
    return false
  end)
end

---@param file string
local function open(file)
  attach_by("edit " .. file)
end

---Puts the cursor just after the first match of a Vim pattern.
---@param pattern string
local function go_after(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern .. [[\zs]]) > 0, "no match for " .. pattern)
end

---Asks at the cursor. Neovim itself turns the cursor's byte into a UTF-16 column.
---@param method string
---@return table
local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, PATIENCE)))
  return assert(response.result, method .. " gave nothing")
end

local function a_diagnostic_appears_and_clears()
  open("tree.ron")
  vim.cmd([[%s#Patrol,#/* é狼🐺 */ Patroll,#]])
  wait_until("a diagnostic appeared", function()
    return #vim.diagnostic.get(0) == 1
  end)
  local shown = vim.diagnostic.get(0)[1]
  assert(shown.message == "unknown node `Patroll`\ndid you mean `Patrol`?", shown.message)
  local underlined = vim.fn.getline(shown.lnum + 1):sub(shown.col + 1, shown.end_col)
  assert(underlined == "Patroll", underlined)

  vim.cmd([[%s#Patroll#Patrol#]])
  wait_until("the diagnostic cleared", function()
    return #vim.diagnostic.get(0) == 0
  end)
end

local function completion_offers_a_declared_key()
  vim.cmd([[%s#name: "fighter",#& blackboard: {"rival": Actor(None), "rounds": Int(0)},#]])
  vim.cmd([[%s#Patrol,#MoveToTarget(target_key: "r"),#]])
  go_after([[target_key: "r]])
  local offered = {}
  for _, item in ipairs(ask("textDocument/completion")) do
    offered[item.label] = item
  end
  assert(offered.rival and not offered.rounds, vim.inspect(vim.tbl_keys(offered)))
  vim.lsp.util.apply_text_edits({ offered.rival.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  assert(vim.fn.getline("."):find('(target_key: "rival"),', 1, true), vim.fn.getline("."))
end

local function go_to_definition_crosses_files()
  open("npc.ron")
  go_after([[tree: "f]])
  vim.lsp.buf.definition()
  wait_until("the tree's file opened", function()
    return vim.fn.expand("%:t") == "tree.ron"
  end)
  assert(vim.fn.getline("."):find('"fighter"', 1, true) == vim.fn.col("."), vim.fn.getline("."))
end

local function a_rename_changes_both_files()
  vim.lsp.buf.rename("brawler")
  wait_until("the definition followed", function()
    return table.concat(vim.fn.getbufline("npc.ron", 1, "$")):find('tree: "brawler"', 1, true) ~= nil
  end)
  assert(vim.fn.getline("."):find('name: "brawler"', 1, true), vim.fn.getline("."))
end

local function a_new_buffer_is_served_after_a_restart()
  vim.cmd("silent wall")
  local clients = vim.lsp.get_clients or vim.lsp.get_active_clients
  vim.lsp.stop_client(clients())
  wait_until("the server stopped", function()
    return #clients() == 0
  end)
  vim.cmd("enew")
  vim.fn.setline(1, 'Npc(name: "cub", tree: "brawlr")')
  attach_by("silent write cub.ron")
  wait_until("the new buffer was checked", function()
    return #vim.diagnostic.get(0) == 1
  end)
end

a_diagnostic_appears_and_clears()
completion_offers_a_declared_key()
go_to_definition_crosses_files()
a_rename_changes_both_files()
a_new_buffer_is_served_after_a_restart()
print("Neovim: all checks passed\n")
vim.cmd("qall!")
