-- wrk's side of the benchmarks. The arguments are "gauss WIDTH", "icon SVG [QUERY]", "mixed", or "listed"
-- and targets with spaces between, each of which ends in its formula.
local kind, value, icon_query
local listed = {}
local sent = 0
local threads = 0

function setup(thread)
    threads = threads + 1
    thread:set("thread_number", threads)
end

function init(arguments)
    kind, value = arguments[1], arguments[2]
    icon_query = arguments[3] or "width=64&margin=8&f=0.75-d/8"
    for target in (kind == "listed" and value or ""):gmatch("%S+") do
        table.insert(listed, target)
    end
end

-- No two requests have the same formula.
local function gauss(size)
    return string.format("width=%d&f=exp(-(r/(0.40%02d%08d*half))^2)", size, thread_number, sent)
end

local function post(media_type, body)
    return wrk.format("POST", "/v1/render", { ["Content-Type"] = media_type }, body)
end

local function get(target)
    return wrk.format("GET", target)
end

local function multipart(name, text, query)
    local head = string.format('--cut\r\nContent-Disposition: form-data; name="%s"\r\n\r\n', name)
    local headers = { ["Content-Type"] = "multipart/form-data; boundary=cut" }
    return wrk.format("POST", "/v1/render?" .. query, headers, head .. text .. "\r\n--cut--\r\n")
end

local function upload(text)
    return multipart("table", text, "width=32")
end

-- The first half are good, and the second half bad.
local mixed = {
    function() return get("/v1/render?" .. gauss(64 + sent % 200)) end,
    function() return get("/v1/render?encoder=small&" .. gauss(32)) end,
    function() return get("/v1/render?format=jpeg&colors=magma&" .. gauss(32)) end,
    function() return get(sent % 7 == 0 and "/metrics" or "/v1/inspect?" .. gauss(1)) end,
    function() return post("application/json", '{"width": 32, "f": "1-u", "format": "npy"}') end,
    function() return upload("r,value\n0,1\n9,0.5\n20,0\n") end,

    function() return get("/v1/render?width=32&f=2r") end,
    function() return get("/v1/render?widht=32&f=r") end,
    function() return get("/v1/render?width=8&f=0&normalize=sum") end,
    function() return get("/nothing/" .. sent) end,
    function() return post("application/json", '{"width": [') end,
    function() return upload("0,1\n0,2\n") end,
}

function request()
    sent = sent + 1
    if kind == "mixed" then
        return mixed[sent % #mixed + 1]()
    end
    if kind == "listed" then
        return get(string.format("%s*1.0000%02d%08d", listed[sent % #listed + 1], thread_number, sent))
    end
    if kind == "icon" then
        -- The %s in the file becomes the last digits of a coordinate, so no two are the same.
        local svg = value:format(string.format("%02d%08d", thread_number, sent))
        return multipart("shape", svg, icon_query)
    end
    return get("/v1/render?" .. gauss(value))
end

function done(summary, latency)
    local errors = summary.errors
    print(string.format(
        '{"requests": %d, "seconds": %f, "refused": %d, "lost": %d, "p99_ms": %f}',
        summary.requests, summary.duration / 1e6, errors.status,
        errors.connect + errors.read + errors.write + errors.timeout, latency:percentile(99) / 1e3))
end
