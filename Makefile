JS := internal/browser/js
NODE_TOOLS := tools/node_modules/.bin
LINT := tools/bin/golangci-lint
LINT_VERSION := v2.15.0
MAILPIT := tools/bin/mailpit/bin/mailpit
WORKFLOW_LINTERS := tools/bin/actionlint/bin
FUZZ_TIME := 3m
# Property tests draw the same cases on every run.
SEEDED := RAPID_SEED=1 RAPID_NOFAILFILE=1

.PHONY: build demo test race fuzz browser postgres lint bundle fit icons bench dist endure model-check mailpit-check workflow-check check-mcp compare-mcp

build:
	go build -o plainstep ./cmd/plainstep

demo: build browser
	./plainstep demo

# Browser tests of different packages would starve each other of CPU. Those of one package mostly wait.
test: browser postgres
	$(SEEDED) go test -p 1 -parallel 4 ./...

race: browser postgres
	$(SEEDED) go test -race -p 1 -timeout 30m ./...

# Runs each fuzz target in turn.
fuzz:
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' internal | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 2s "./$$(dirname "$$file")" || exit 1; \
	done

browser:
	@tools/install-browser

lint: $(LINT) $(NODE_TOOLS)/tsc
	$(LINT) run ./...
	$(NODE_TOOLS)/oxlint --deny-warnings --ignore-pattern '*.bundle.js' --ignore-pattern '*.min.js' internal
	$(NODE_TOOLS)/tsc -p $(JS)

# The bundles are committed, so that building plainstep needs no Node.
bundle: $(NODE_TOOLS)/tsc
	$(NODE_TOOLS)/esbuild $(JS)/isolated.ts --bundle --minify --log-level=warning --global-name=plainstep --outfile=$(JS)/isolated.bundle.js
	$(NODE_TOOLS)/esbuild $(JS)/watcher.ts --bundle --minify --log-level=warning --outfile=$(JS)/watcher.bundle.js
	$(NODE_TOOLS)/esbuild $(JS)/listeners.ts --bundle --minify --log-level=warning --global-name=listeners --outfile=$(JS)/listeners.bundle.js
	$(NODE_TOOLS)/esbuild $(JS)/recorder/index.ts --bundle --minify --log-level=warning --loader:.css=text --global-name=recorder --outfile=$(JS)/recorder.bundle.js
	$(NODE_TOOLS)/esbuild internal/trace/page/viewer.ts --bundle --minify --log-level=warning --outfile=internal/trace/page/viewer.bundle.js
	$(NODE_TOOLS)/esbuild internal/web/scripts/app.ts --bundle --minify --log-level=warning --outfile=internal/web/static/app.bundle.js

$(NODE_TOOLS)/tsc:
	cd tools && npm ci --no-audit --no-fund

$(LINT):
	GOBIN=$(CURDIR)/tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Fits the matcher's weights on the recorded pages, and notes which cases it then misses.
fit:
	go run ./tools/corpus fit tools/corpus/sites internal/match/weights.txt
	go run ./tools/corpus replay tools/corpus/sites > tools/corpus/misses.txt

# Trains the network that names drawn icons, in about four minutes.
icons: browser
	npm install --prefix tools/icons --no-package-lock --no-audit --no-fund
	go run ./tools/icons tools/icons/node_modules/@iconify-json internal/icon/network.gob

# Run it on an idle machine. BENCH=-only=page makes one measurement.
bench: build browser
	npm install --prefix tools/bench --no-save --no-audit --no-fund @playwright/test@1.66.1
	go run ./tools/bench $(BENCH)

dist:
	go run ./tools/dist -version "$${RELEASE_TAG:-$$(git describe --tags --always --dirty)}" $(DIST)

# Asks a real model. It needs llama.cpp's llama-server on PATH, and MODEL set to the path of a GGUF file.
model-check: browser
	MODEL="$(MODEL)" go test -count=1 -v -tags realmodel -run TestARealModel ./internal/runner

# Reads a real Mailpit, which micromamba installs from conda-forge.
mailpit-check: $(MAILPIT)
	MAILPIT=$(CURDIR)/$(MAILPIT) go test -count=1 -tags mailpit -run Mailpit ./internal/mail

$(MAILPIT):
	micromamba create -y -q -p $(CURDIR)/tools/bin/mailpit -c conda-forge mailpit

# Lints the workflows, and the scripts that install plainstep and make up its action.
workflow-check: $(WORKFLOW_LINTERS)/actionlint
	$(WORKFLOW_LINTERS)/actionlint -shellcheck $(WORKFLOW_LINTERS)/shellcheck
	$(WORKFLOW_LINTERS)/shellcheck install.sh tools/action/*.sh

$(WORKFLOW_LINTERS)/actionlint:
	micromamba create -y -q -p $(CURDIR)/tools/bin/actionlint -c conda-forge actionlint shellcheck

# Tries the MCP server with a client that is not ours. It needs Node, and is not part of CI.
check-mcp: build browser
	cd tools/mcp && npm install --no-audit --no-fund --no-package-lock && node check.js ../../plainstep

# Counts the bytes that an agent reads for one task on the sample app, beside Playwright MCP.
compare-mcp: build browser
	cd tools/mcp && npm install --no-audit --no-fund --no-package-lock && node compare.js ../../plainstep

postgres:
	@tools/install-postgres

# Kills the dashboard's processes and its database under load, and times its pages with many runs stored.
endure: build browser postgres
	go run ./tools/endure ./plainstep
