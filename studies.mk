# The studies of how firm the verdicts are, and of the other methods. Each leaves its summary in results/NAME/.

BASELINE ?= results/paper
VARIANTS := release8 unfiltered inner-cv originals
FOUR := --method robust --method bagging --method boosting --method randomization

.PHONY: studies seeds $(VARIANTS) fetch-originals false-alarms disagreements
.PHONY: refinements catalogue active robust

# $(call summarize,TABLE,OPTIONS,SUFFIX): store a table of this target's run, and print it.
define summarize
$(C45ENS) table $(1) --results results/$@ $(2) --format csv > results/$@/tables/$(1)$(3).csv
$(C45ENS) table $(1) --results results/$@ $(2) --format markdown > results/$@/tables/$(1)$(3).md
@$(C45ENS) table $(1) --results results/$@ $(2)
endef

# $(call draw,FIGURE,OPTIONS,SUFFIX): store a figure of this target's run.
draw = $(C45ENS) plot $(1) --results results/$@ $(2) --output results/$@/figures/$(1)$(3).png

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

disagreements: $(READY)
	$(BIN)/python -m benchmarks.disagreements

refinements: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(call draw,ranks,--noise 0,-0)
	$(call draw,ranks,--noise 0.2,-0.2)

catalogue: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(call draw,ranks)

active: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(call draw,labels)

robust: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(call summarize,ranks,$(FOUR),-of-four)
	$(call draw,ranks,--noise 0,-0)
	$(call draw,ranks,--noise 0.2,-0.2)
