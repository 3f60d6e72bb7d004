import {
  DeleteParameterCommand,
  PutParameterCommand,
  paginateGetParametersByPath,
  SSMClient,
} from '@aws-sdk/client-ssm';
import { clientOptions } from './client-options.js';
import { type SecretGroup, type Site, secretsPath } from './names.js';

/** The installation's secrets, as SecureString parameters under their environment names. */
export class Parameters {
  readonly #client: SSMClient;

  constructor(private readonly site: Pick<Site, 'name' | 'region'>) {
    this.#client = new SSMClient(clientOptions(site.region));
  }

  async #list(group: SecretGroup, WithDecryption: boolean): Promise<Record<string, string>> {
    const Path = secretsPath(this.site.name, group);
    const values: Record<string, string> = {};
    for await (const page of paginateGetParametersByPath({ client: this.#client }, { Path, WithDecryption })) {
      for (const { Name = '', Value = '' } of page.Parameters ?? []) values[Name.slice(Path.length + 1)] = Value;
    }
    return values;
  }

  read(group: SecretGroup): Promise<Record<string, string>> {
    return this.#list(group, true);
  }

  /** Decrypts nothing. */
  async names(group: SecretGroup): Promise<string[]> {
    return Object.keys(await this.#list(group, false));
  }

  async write(group: SecretGroup, name: string, Value: string): Promise<void> {
    const Name = `${secretsPath(this.site.name, group)}/${name}`;
    await this.#client.send(new PutParameterCommand({ Name, Value, Type: 'SecureString', Overwrite: true }));
  }

  async remove(group: SecretGroup, name: string): Promise<void> {
    await this.#client.send(new DeleteParameterCommand({ Name: `${secretsPath(this.site.name, group)}/${name}` }));
  }
}
