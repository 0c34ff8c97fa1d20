"""The pages, one module a subject. Each works without scripts; `static/app.js` only makes it smoother."""

from foreread.web.pages import account, feeds, library, login, members, papers, sources, topics, welcome

ROUTERS = [
    module.router for module in (papers, topics, library, sources, welcome, account, members, login, feeds)
]
