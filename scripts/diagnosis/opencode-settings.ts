export { mainConfigFile as openCodeConfigFile } from '../hosts/opencode/config.ts'
