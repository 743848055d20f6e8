-- Makes wrk post the lines of requests.jsonl in a cycle.
local requests, index = {}, 0

function init()
  for body in io.lines("requests.jsonl") do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
end

function request()
  index = index % #requests + 1
  return requests[index]
end
