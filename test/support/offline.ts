import net from 'node:net';

// Child processes inherit these, so no SDK in a test can find real credentials or a real endpoint.
for (const name of Object.keys(process.env)) {
  if (/^AWS_|_API_KEY$|_API_SECRET$|_WEBHOOK_URL$/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: 'ap-northeast-1',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
});

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === 'object' ? !first.path && first.host : typeof second === 'string' && second;
  if (host && !/^(localhost|127\.[\d.]+|::1)$/.test(host)) throw new Error(`Tests reach loopback only, not ${host}`);
  return connect.apply(this, args);
};
