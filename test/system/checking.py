"""The base of the tests of `check`."""

import json

from harness import SystemTest


class CheckTest(SystemTest):
    def check(self, *args, status=1, **options):
        """Keeps the JSON report, and returns its problems by URL."""
        self.result = self.sitemapper("check", "--json", *args, status=status, **options)
        self.report = json.loads(self.result.stdout)
        return {problem["url"]: problem for problem in self.report["problems"]}

    def verdicts(self, origin, *args, status=1, **options):
        """The verdicts by URL, which lacks `origin` where it begins with that."""
        return {url.removeprefix(origin): problem["verdict"]
                for url, problem in self.check(*args, status=status, **options).items()}


def broken(*targets):
    return dict.fromkeys(targets, "broken")


def unverified(*targets):
    return dict.fromkeys(targets, "unverified")
