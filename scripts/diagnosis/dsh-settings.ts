export { settingsFile as dshSettingsFile } from '../hosts/dsh/settings.ts'
