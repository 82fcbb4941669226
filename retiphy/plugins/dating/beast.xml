{% macro density(d) %}
{% if d.family == "uniform" %}
<distr spec="beast.base.inference.distribution.Uniform" lower="{{ d.low }}" upper="{{ d.high if d.high < inf else 'Infinity' }}"/>
{%- elif d.family == "exponential" %}
<distr spec="Exponential" mean="{{ d.center }}"/>
{%- elif d.family == "inverse-exponential" %}
<distr spec="InverseGamma" alpha="1" beta="{{ d.center }}"/>
{%- elif d.family == "normal" %}
<distr spec="Normal" mean="{{ d.center }}" sigma="{{ d.sd }}"/>
{%- else %}
<distr spec="LogNormalDistributionModel" M="{{ d.center }}" S="{{ d.sd }}" offset="{{ d.offset }}"/>
{%- endif %}
{% endmacro %}
{% macro about_one(spread) %}
<distr spec="LogNormalDistributionModel" M="1" S="@{{ spread }}" meanInRealSpace="true"/>
{%- endmacro %}
{% set packages = "core inference inference.distribution inference.operator inference.operator.kernel inference.parameter evolution.alignment evolution.branchratemodel evolution.datatype evolution.likelihood evolution.operator evolution.operator.kernel evolution.sitemodel evolution.speciation evolution.substitutionmodel evolution.tree evolution.tree.coalescent" %}
{% set size = taxa | length %}
<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by retiphy {{ version }}. The chain starts at retiphy's last sample, the last row of its trace.
     Log likelihood there: {{ "%.9f" | format(likelihood) }}
     Heights are ages less {{ present }}. -->
<beast version="2.7" namespace="beast.base.{{ packages.split() | join(':beast.base.') }}">
<taxonset id="taxa.all" spec="TaxonSet">
{% for name in taxa %}
  <taxon id="{{ name }}" spec="Taxon"/>
{% endfor %}
</taxonset>
{% for part in partitions %}
<data id="data.{{ loop.index }}"{% if part.unseen %} ascertained="true" excludefrom="0" excludeto="{{ part.unseen }}"{% endif %}>
{% for row in part.rows %}
  <sequence taxon="{{ taxa[loop.index0] }}" value="{{ row }}"/>
{% endfor %}
  <userDataType spec="{{ 'TwoStateCovarion' if model.covarion else 'Binary' }}"/>
</data>
{% endfor %}

<run spec="MCMC" chainLength="{{ steps }}"{% if prior_only %} sampleFromPrior="true"{% endif %}>
<state storeEvery="{{ steps // 100 }}">
  <stateNode id="tree.dated" spec="TreeParser" taxonset="@taxa.all" IsLabelledNewick="true" adjustTipHeights="false" threshold="{{ root_age * 1e-12 }}" newick="{{ newick }}"/>
  <parameter id="frequencies" name="stateNode" lower="{{ priors.presence.low }}" upper="{{ priors.presence.high }}">{{ 1 - values.presence }} {{ values.presence }}</parameter>
{% for name, prior in priors.items() if name != "presence" %}
  <parameter id="{{ name }}" name="stateNode" lower="{{ prior.low }}"{% if prior.high < inf %} upper="{{ prior.high }}"{% endif %}>{{ values[name] }}</parameter>
{% endfor %}
{% if model.relaxed %}
  <parameter id="branch_rates" name="stateNode" lower="0">{{ branch_rates | join(" ") }}</parameter>
{% endif %}
{% for rate in meaning_rates %}
  <parameter id="meaning_rate.{{ loop.index }}" name="stateNode" lower="0">{{ rate }}</parameter>
{% endfor %}
</state>

<distribution id="posterior" spec="CompoundDistribution">
<distribution id="prior" spec="CompoundDistribution">
{% if model.coalescent %}
  <distribution id="tree_prior" spec="Coalescent"><treeIntervals spec="TreeIntervals" tree="@tree.dated"/><populationModel spec="ConstantPopulation" popSize="@population"/></distribution>
{% else %}
  <distribution id="tree_prior" spec="YuleModel" tree="@tree.dated" birthDiffRate="@birth_rate"/>
{% endif %}
{% for name, prior in priors.items() if name != "presence" %}
  <distribution spec="Prior" x="@{{ name }}">{{ density(prior) }}</distribution>
{% endfor %}
{% if model.relaxed %}
  <distribution spec="Prior" x="@branch_rates">{{ about_one("clock_spread") }}</distribution>
{% endif %}
{% for rate in meaning_rates %}
  <distribution spec="Prior" x="@meaning_rate.{{ loop.index }}">{{ about_one("meaning_spread") }}</distribution>
{% endfor %}
{% for row in calibrations %}
  <distribution id="calibration.{{ loop.index }}" spec="MRCAPrior" tree="@tree.dated" monophyletic="{{ row.clade | lower }}" useOriginate="{{ row.stem | lower }}" tipsonly="{{ row.tip | lower }}">
    <taxonset id="taxa.{{ loop.index }}" spec="TaxonSet">{% for name in row.taxa %}<taxon idref="{{ name }}"/>{% endfor %}</taxonset>
{% if row.age %}
    {{ density(row.age) }}
{% endif %}
  </distribution>
{% endfor %}
</distribution>
<distribution id="likelihood" spec="CompoundDistribution">
{% for part in partitions %}
  <distribution id="likelihood.{{ loop.index }}" spec="TreeLikelihood" data="@data.{{ loop.index }}" tree="@tree.dated" useAmbiguities="true">
    <siteModel spec="SiteModel"{% if meaning_rates %} mutationRate="@meaning_rate.{{ part.meaning + 1 }}"{% endif %}>
{% if not loop.first %}
      <substModel idref="model.substitution"/>
    </siteModel>
    <branchRateModel idref="model.clock"/>
{% else %}
{% if model.covarion %}
      <substModel id="model.substitution" spec="BinaryCovarion" alpha="@slow_rate" switchRate="@switch_rate" vfrequencies="@frequencies"><parameter name="hfrequencies">0.5 0.5</parameter></substModel>
{% else %}
      <substModel id="model.substitution" spec="GeneralSubstitutionModel"><parameter name="rates">1 1</parameter><frequencies spec="Frequencies" frequencies="@frequencies"/></substModel>
{% endif %}
    </siteModel>
{% if model.relaxed %}
    <branchRateModel id="model.clock" spec="UCRelaxedClockModel" tree="@tree.dated" clock.rate="@clock_rate" rates="@branch_rates">{{ about_one("clock_spread") }}</branchRateModel>
{% else %}
    <branchRateModel id="model.clock" spec="StrictClockModel" clock.rate="@clock_rate"/>
{% endif %}
{% endif %}
  </distribution>
{% endfor %}
</distribution>
</distribution>

<operator spec="BactrianDeltaExchangeOperator" parameter="@frequencies" delta="0.01" weight="1"/>
{% for name in priors if name != "presence" %}
<operator spec="BactrianScaleOperator" parameter="@{{ name }}" weight="{{ 1 if name in ('slow_rate', 'switch_rate') else 3 }}"/>
{% endfor %}
{% if model.relaxed %}
<operator spec="BactrianScaleOperator" parameter="@branch_rates" weight="25"/>
<operator spec="SwapOperator" parameter="@branch_rates" weight="5"/>
<operator spec="BactrianUpDownOperator" up="@clock_rate" down="@branch_rates" scaleFactor="0.1" weight="2"/>
{% endif %}
{% for rate in meaning_rates %}
<operator spec="BactrianScaleOperator" parameter="@meaning_rate.{{ loop.index }}" weight="{{ 30 / loop.length }}"/>
{% endfor %}
<operator spec="BactrianUpDownOperator" up="@clock_rate" down="@tree.dated" scaleFactor="0.1" weight="3"/>
<operator spec="BactrianScaleOperator" tree="@tree.dated" weight="3"/>
<operator spec="BactrianScaleOperator" tree="@tree.dated" rootOnly="true" weight="3"/>
<operator spec="BactrianNodeOperator" tree="@tree.dated" weight="30"/>
<operator spec="BactrianSubtreeSlide" tree="@tree.dated" size="{{ root_age / 40 }}" weight="15"/>
<operator spec="Exchange" tree="@tree.dated" weight="15"/>
<operator spec="Exchange" tree="@tree.dated" isNarrow="false" weight="3"/>
<operator spec="WilsonBalding" tree="@tree.dated" weight="3"/>
{% for row in calibrations %}
{% if row.tip %}
<operator spec="TipDatesRandomWalker" tree="@tree.dated" taxonset="@taxa.{{ loop.index }}" windowSize="{{ row.age.typical / 10 }}" weight="1"/>
{% endif %}
{% endfor %}

<logger fileName="$(filebase).log" logEvery="500">
  <log idref="posterior"/><log idref="likelihood"/><log idref="prior"/><log idref="tree_prior"/>
  <log id="tree.root" spec="TreeStatLogger" tree="@tree.dated"/><log idref="frequencies"/>
{% for name in priors if name != "presence" %}
  <log idref="{{ name }}"/>
{% endfor %}
</logger>
<logger fileName="$(filebase).trees" logEvery="{{ steps // 5000 }}" mode="tree"><log idref="tree.dated"/></logger>
<logger logEvery="{{ steps // 100 }}"><log idref="posterior"/><log idref="likelihood"/></logger>
</run>
</beast>
