import { ACCOUNT, REGION } from './moto.js';

const PSEUDO = { 'AWS::Partition': 'aws', 'AWS::AccountId': ACCOUNT, 'AWS::Region': REGION };

const ARNS = {
  'AWS::Lambda::Function': ({ FunctionName }) => `arn:aws:lambda:${REGION}:${ACCOUNT}:function:${FunctionName}`,
  'AWS::Events::EventBus': ({ Name }) => `arn:aws:events:${REGION}:${ACCOUNT}:event-bus/${Name}`,
};

/** The properties of each resource of a type, with references filled in. One that has no ARN here stays its logical id. */
export function resourcesOf({ Resources }, type) {
  const resolve = (node) => {
    if (Array.isArray(node)) return node.map(resolve);
    if (typeof node !== 'object' || node === null) return node;
    if (node.Ref) return PSEUDO[node.Ref] ?? node.Ref;
    if (node['Fn::Join']) return resolve(node['Fn::Join'][1]).join(node['Fn::Join'][0]);
    if (node['Fn::Sub']) return node['Fn::Sub'].replace(/\$\{(.+?)\}/g, (_, name) => PSEUDO[name]);
    if (node['Fn::GetAtt']) {
      const [id] = node['Fn::GetAtt'];
      return ARNS[Resources[id].Type]?.(Resources[id].Properties) ?? id;
    }
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, resolve(value)]));
  };
  return Object.entries(Resources)
    .filter(([, { Type }]) => Type === type)
    .map(([id, { Properties }]) => ({ id, ...resolve(Properties) }));
}

export function statementsOf(template, role) {
  return resourcesOf(template, 'AWS::IAM::Policy')
    .filter(({ Roles }) => Roles.includes(role))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
}

/** Each function by its file's name in functions/, with its role's statements. */
export function functionsOf(template) {
  return new Map(
    resourcesOf(template, 'AWS::Lambda::Function').map((properties) => [
      jobOf(properties.FunctionName),
      { ...properties, statements: statementsOf(template, properties.Role) },
    ]),
  );
}

export const jobOf = (nameOrArn) => nameOrArn.replace(/^(.*:function:)?tribunal-/, '');
