/** What each layer may import from the rest of src/. */
const INWARD = {
  domain: [],
  ports: ['domain'],
  agents: ['ports', 'domain'],
  steps: ['agents', 'ports', 'domain'],
  adapters: ['adapters', 'ports', 'domain'],
};

/** The one folder in which each vendor's SDK may appear. */
const SDK_HOMES = {
  ccxt: 'adapters/ccxt',
  openai: 'adapters/openai',
  '@aws-sdk/client-dynamodb': 'adapters/dynamodb',
  '@aws-sdk/client-(sfn|eventbridge|ssm|cloudformation|lambda)': 'adapters/aws',
  'aws-local-stepfunctions': 'local',
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(INWARD).map(([layer, inner]) =>
      forbid(
        `${layer}-imports-inward`,
        { path: `^src/${layer}/` },
        { path: '^src/', pathNot: `^src/(${[layer, ...inner].join('|')})/` },
      ),
    ),
    ...Object.entries(SDK_HOMES).map(([sdk, home]) =>
      forbid(
        `sdk-stays-in-${home}`,
        { path: '^(src|functions)/', pathNot: `^src/${home}/` },
        { path: `^node_modules/${sdk}/` },
      ),
    ),
    forbid('domain-is-pure', { path: '^src/domain/' }, { dependencyTypes: ['core'] }),
    forbid('package-holds-no-cdk', { path: '^(src|functions)/' }, { path: '^(infra|test|node_modules/aws-cdk)' }),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    parser: 'swc',
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
