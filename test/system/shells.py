"""Pages that are empty until their scripts have run."""

import itertools

from website import Reply, text, trickle

SHOW = "const show = to => app.insertAdjacentHTML('beforeend', `<a href='${to}'>${to}</a>`);"


def shell(script, markup="", head=""):
    """`show(url)` in the script adds a link."""
    return (f"<!doctype html><title>App</title>{head}<div id=app></div>{markup}"
            f"<script>{SHOW}{script}</script>")


def script(source, **headers):
    return Reply(source, type="text/javascript", headers=headers)


TALL = "<div style='height: 5000px'></div><div id=end></div>"
STORES = """
    const read = () => new Promise(resolve => {
        const request = indexedDB.open('db');
        let isNew = false;
        request.onupgradeneeded = () => isNew = true;
        request.onsuccess = () => resolve(isNew);
    });
    const isClean = !localStorage.a && !sessionStorage.a && !document.cookie && !window.name &&
        !history.state;
    const litter = () => localStorage.a = sessionStorage.a = window.name = document.cookie = 'a=1';
    litter();
    onpagehide = litter;
    history.replaceState({a: 1}, '');
    (location.search ? read() : Promise.resolve(true))
        .then(ok => show(ok && isClean ? '/ok' : '/no'))
"""

# Each of these ends up with one link, to /ok.
LATE = {
    "/timer": shell("setTimeout(() => show('/ok'), 4000); setTimeout(() => show('/no'), 60000)"),
    "/splash": shell("setTimeout(() => show('/ok'), 9000)"),
    "/debounced": shell("const t = Date.now(), wait = () => new Date() - t < 1500 ?"
                        "setTimeout(wait, 1500) : show('/ok'); wait()"),
    "/frames": shell("let n = 0; const f = () => { if (++n == 30) show('/ok');"
                     "requestAnimationFrame(f) }; f(); setInterval(() => end.innerText = n, 20)",
                     TALL),
    "/idle": shell("requestIdleCallback(() => show('/ok'))"),
    "/sliced": shell("const {port1, port2} = new MessageChannel(); let n = 0;"
                     "port1.onmessage = () => ++n < 3000 ? port2.postMessage(0) : show('/ok');"
                     "port2.postMessage(0)"),
    "/chain": shell("(async () => { for (const n of [1, 2]) { await fetch('/data?unread' + n);"
                    "await new Promise(r => setTimeout(r, 700)) }"
                    "show(await (await fetch('/data')).text()) })()"),
    "/xhr": shell("const x = new XMLHttpRequest(); x.open('GET', '/moved');"
                  "x.onload = () => show(x.responseText); x.send()"),
    "/patient": shell("fetch('/slow', {signal: AbortSignal.timeout(100)}).then(r => r.text())"
                      ".then(show)"),
    "/import": shell("setTimeout(() => import('/outer.js').then(m => show(m.to)), 50)"),
    "/post": shell("fetch('/echo', {method: 'POST', body: new Blob(['/o', 'k'])})"
                   ".then(r => r.text()).then(show)"),
    "/worker": shell("new Worker('/worker.js').onmessage = event => show(event.data)"),
    "/observed": shell("new IntersectionObserver(([entry], observer) => { if (entry.isIntersecting)"
                       "{ observer.disconnect(); show('/ok') } }).observe(end)", TALL),
    "/endless": shell("let n = 0; new IntersectionObserver(async ([entry]) => {"
                      "if (!entry.isIntersecting || n > 3) return; await fetch('/data?' + n);"
                      "++n > 3 ? show('/ok') : app.append(new Image()) }).observe(end)", TALL),
    "/scrolled": shell("let n = 0; addEventListener('scroll', () => { if (!n && innerHeight +"
                       "scrollY > document.body.offsetHeight - 50) n = setTimeout(show, 300, '/ok')"
                       "})", TALL),
    "/virtual": shell("addEventListener('scroll', () => { app.innerHTML = '';"
                      "if (scrollY > 1500 && scrollY < 3000) show('/ok') })", TALL),
    "/resized": shell("new ResizeObserver((_, observer) => { observer.disconnect(); show('/ok') })"
                      ".observe(app)", "<p>Text"),
    "/animated": shell("app.onanimationend = () => show('/ok'); app.className = 'in'", head=(
        "<style>@keyframes in { to { opacity: 0 } } .in { animation: in 2s }</style>")),
    "/shadow": shell("const root = app.attachShadow({mode: 'open'}); root.innerHTML = '<p></p>';"
                     "root.firstChild.attachShadow({mode: 'open'}).innerHTML = '<a href=/ok>'"),
    "/dialogs": shell("alert(1); if (!confirm(2) && !prompt(3)) show('/ok'); open('/no'); print()"),
    "/streams": shell("new EventSource('/events'); new WebSocket('ws://' + location.host + '/ws');"
                      "fetch('/events'); show('/ok')"),
    "/polling": shell("setInterval(() => fetch('/data?poll'), 100); show('/ok')"),
    "/form": shell("show('/ok'); document.forms[0].submit()", "<form action=/no></form>"),
    "/back": shell("history.back(); show('/ok')"),
    "/service-worker": shell("navigator.serviceWorker.register('/worker.js'); show('/ok')"),
    **{f"/stores/{n}": shell(STORES) for n in range(6)},
    **{f"/stores?{n}": shell(STORES) for n in range(6)},
}

LATE_PARTS = {
    "/ok": "<title>OK</title>",
    "/data": text("/ok"),
    "/moved": Reply(status=302, headers={"Location": "/data"}),
    "/slow": Reply("/ok", type="text/plain", delay=0.3),
    "/echo": lambda request: text(request.body),
    "/outer.js": script("export {to} from '/inner.js'"),
    "/inner.js": script("export const to = '/ok'"),
    "/worker.js": script("fetch('/data').then(r => r.text()).then(postMessage)"),
    "/events": lambda _: Reply(trickle(itertools.repeat(b"data: x\n\n"), 0.05),
                               type="text/event-stream"),
    "*": text(""),
}
