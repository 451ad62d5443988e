# The studies of how firm the verdicts are. Each leaves its summary in results/NAME/tables/.

BASELINE ?= results/paper
VARIANTS := release8 unfiltered inner-cv originals

.PHONY: studies seeds $(VARIANTS) fetch-originals false-alarms

# $(call summarize,TABLE,OPTIONS): store a table of this target's run, and print it.
define summarize
$(C45ENS) table $(1) --results results/$@ $(2) --format csv > results/$@/tables/$(1).csv
$(C45ENS) table $(1) --results results/$@ $(2) --format markdown > results/$@/tables/$(1).md
@$(C45ENS) table $(1) --results results/$@ $(2)
endef

studies: seeds $(VARIANTS)

seeds: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,spread)

$(VARIANTS): $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,versus,--baseline $(BASELINE))
	$(call summarize,versus-wins,--baseline $(BASELINE))

originals: fetch-originals

# Downloads from UCI, or from the mirror that C45ENS_MIRROR names.
fetch-originals: $(READY)
	$(C45ENS) data fetch

false-alarms: $(READY)
	$(BIN)/python -m benchmarks.false_alarms
